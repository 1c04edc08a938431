import{createRequire as __createRequire}from'node:module';const require=__createRequire(import.meta.url);
import{a,b}from"./chunk-CWO6VW7L.js";import"./chunk-XIFXJ37B.js";import"./chunk-NQNML6A5.js";import"./chunk-ACDK3PTV.js";import"./chunk-3VOKBZ3Y.js";import"./chunk-55CDFFVJ.js";export{a as placesLoggedBy,b as withFurtherChecks};
