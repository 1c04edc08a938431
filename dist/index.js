import{createRequire as __createRequire}from'node:module';const require=__createRequire(import.meta.url);
import{Va as r}from"./chunks/chunk-DL7V6CBP.js";import{a as e}from"./chunks/chunk-AD6HAABX.js";import"./chunks/chunk-55CDFFVJ.js";export{e as UsageError,r as triage};
