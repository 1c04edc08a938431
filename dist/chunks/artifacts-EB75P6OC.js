import{createRequire as __createRequire}from'node:module';const require=__createRequire(import.meta.url);
import{j as a,k as b}from"./chunk-DORF7U6J.js";import"./chunk-ZT26KNPC.js";import"./chunk-BKWOIJ37.js";import"./chunk-3VOKBZ3Y.js";import"./chunk-55CDFFVJ.js";export{a as artifactsOn,b as createGitHubArtifacts};
