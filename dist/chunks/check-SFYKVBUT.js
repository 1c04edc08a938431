import{createRequire as __createRequire}from'node:module';const require=__createRequire(import.meta.url);
import{a,b}from"./chunk-J3CLTTJJ.js";import"./chunk-BKWOIJ37.js";import"./chunk-3VOKBZ3Y.js";import"./chunk-55CDFFVJ.js";export{b as checkRules,a as readNamedRules};
