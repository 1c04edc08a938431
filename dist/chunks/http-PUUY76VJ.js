import{createRequire as __createRequire}from'node:module';const require=__createRequire(import.meta.url);
import{b as a,c as b,d as c}from"./chunk-KY2IIE75.js";import"./chunk-DL7V6CBP.js";import"./chunk-AD6HAABX.js";import"./chunk-55CDFFVJ.js";export{c as download,a as proxyFromEnvironment,b as send};
