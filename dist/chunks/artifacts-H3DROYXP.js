import{createRequire as __createRequire}from'node:module';const require=__createRequire(import.meta.url);
import{j as a,k as b}from"./chunk-CC64SVVA.js";import"./chunk-ZT26KNPC.js";import"./chunk-6GHHFRV3.js";import"./chunk-3VOKBZ3Y.js";import"./chunk-55CDFFVJ.js";export{a as artifactsOn,b as createGitHubArtifacts};
