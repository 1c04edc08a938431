import{createRequire as __createRequire}from'node:module';const require=__createRequire(import.meta.url);
var r="dejafail-report-",t="report.json";export{r as a,t as b};
