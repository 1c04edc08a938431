import{createRequire as __createRequire}from'node:module';const require=__createRequire(import.meta.url);
import{j as a,k as b}from"./chunk-YBCI64JW.js";import"./chunk-TGFUOWIU.js";import"./chunk-DL7V6CBP.js";import"./chunk-AD6HAABX.js";import"./chunk-55CDFFVJ.js";export{a as artifactsOn,b as createGitHubArtifacts};
