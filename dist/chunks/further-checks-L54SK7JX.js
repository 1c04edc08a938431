import{createRequire as __createRequire}from'node:module';const require=__createRequire(import.meta.url);
import{a,b}from"./chunk-R34CPV3F.js";import"./chunk-KUIBDDIY.js";import"./chunk-IDQ2T56V.js";import"./chunk-BKWOIJ37.js";import"./chunk-3VOKBZ3Y.js";import"./chunk-55CDFFVJ.js";export{a as placesLoggedBy,b as withFurtherChecks};
