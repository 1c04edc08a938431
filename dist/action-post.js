import{createRequire as __createRequire}from'node:module';const require=__createRequire(import.meta.url);
import{a as t,b as o}from"./chunks/chunk-AGH3HZW7.js";import"./chunks/chunk-DL7V6CBP.js";import"./chunks/chunk-AD6HAABX.js";import"./chunks/chunk-55CDFFVJ.js";process.on("uncaughtException",i=>o(i,{blocks:!1}));var{runPost:r}=await import("./chunks/post-AJR44TEV.js");await r();t(0);
