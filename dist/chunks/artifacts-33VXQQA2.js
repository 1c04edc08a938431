import{createRequire as __createRequire}from'node:module';const require=__createRequire(import.meta.url);
import{j as a,k as b}from"./chunk-6PNL6X6J.js";import"./chunk-ZT26KNPC.js";import"./chunk-ACDK3PTV.js";import"./chunk-3VOKBZ3Y.js";import"./chunk-55CDFFVJ.js";export{a as artifactsOn,b as createGitHubArtifacts};
