import{createRequire as __createRequire}from'node:module';const require=__createRequire(import.meta.url);
import{sb as r}from"./chunks/chunk-BKWOIJ37.js";import{a as e}from"./chunks/chunk-3VOKBZ3Y.js";import"./chunks/chunk-55CDFFVJ.js";export{e as UsageError,r as triage};
