import{createRequire as __createRequire}from'node:module';const require=__createRequire(import.meta.url);
import{a,b}from"./chunk-FS7EWJYX.js";import"./chunk-SSDNARCC.js";import"./chunk-HQIIULCM.js";import"./chunk-U4PT7WGV.js";import"./chunk-3VOKBZ3Y.js";import"./chunk-55CDFFVJ.js";export{a as placesLoggedBy,b as withFurtherChecks};
