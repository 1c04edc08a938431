import{createRequire as __createRequire}from'node:module';const require=__createRequire(import.meta.url);
function r(e){process.stdout.write("",()=>process.exit(e))}async function i(e,{blocks:t}){let n=(await import("./redactor-DEBFVSAL.js").then(({createRedactor:o})=>o()(String(e)),()=>"its own files cannot be loaded")).replaceAll("%","%25").replace(/[\r\n]+/g," ");process.stdout.write(`
::${t?"error":"warning"}::Dejafail failed: ${n}
`),r(t?1:0)}export{r as a,i as b};
