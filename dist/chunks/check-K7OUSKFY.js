import{createRequire as __createRequire}from'node:module';const require=__createRequire(import.meta.url);
import{a,b}from"./chunk-YFPKJ6VB.js";import"./chunk-DL7V6CBP.js";import"./chunk-AD6HAABX.js";import"./chunk-55CDFFVJ.js";export{b as checkRules,a as readNamedRules};
