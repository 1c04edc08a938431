import{createRequire as __createRequire}from'node:module';const require=__createRequire(import.meta.url);
import{a,b}from"./chunk-RRW4XJNF.js";import"./chunk-BKWOIJ37.js";import"./chunk-3VOKBZ3Y.js";import"./chunk-55CDFFVJ.js";export{b as globBase,a as matchGlobs};
