import{createRequire as __createRequire}from'node:module';const require=__createRequire(import.meta.url);
import{qb as r}from"./chunks/chunk-ACDK3PTV.js";import{a as e}from"./chunks/chunk-3VOKBZ3Y.js";import"./chunks/chunk-55CDFFVJ.js";export{e as UsageError,r as triage};
