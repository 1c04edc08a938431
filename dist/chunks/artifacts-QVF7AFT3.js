import{createRequire as __createRequire}from'node:module';const require=__createRequire(import.meta.url);
import{j as a,k as b}from"./chunk-2Y6UPQNV.js";import"./chunk-TGFUOWIU.js";import"./chunk-CHIUILKI.js";import"./chunk-AD6HAABX.js";import"./chunk-55CDFFVJ.js";export{a as artifactsOn,b as createGitHubArtifacts};
