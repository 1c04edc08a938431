import{createRequire as __createRequire}from'node:module';const require=__createRequire(import.meta.url);
import{a as t,b as o}from"./chunks/chunk-6AQECDCO.js";import"./chunks/chunk-BKWOIJ37.js";import"./chunks/chunk-3VOKBZ3Y.js";import"./chunks/chunk-55CDFFVJ.js";process.on("uncaughtException",i=>o(i,{blocks:!1}));var{runPost:r}=await import("./chunks/post-GTVYWEUB.js");await r();t(0);
