import{createRequire as __createRequire}from'node:module';const require=__createRequire(import.meta.url);
import{a as o,b as s,c as a,f as b}from"./chunk-WRAPNVUS.js";import{a as $}from"./chunk-7JIMCGB5.js";import{e as f,j as c,l as p,s as l,v as g}from"./chunk-I44FY2P3.js";import{vb as u}from"./chunk-BKWOIJ37.js";import{i as m}from"./chunk-3VOKBZ3Y.js";var d=5;function N(e,r,t){return`${[...e.map(i=>a(o(i.signature),[...y(i),["found",[o(b(i.example,t))]],["tests",h(i)],["runs",u(i.sightings,d,S)]])),r?k(e.length,r):"No failure matches."].join(`

`)}
`}function O(e,r){return`${[...e.map(n=>a(`${o(n.signature)}  [${c[n.evidence.pattern]}]`,[...y(n),["evidence",l(n.evidence).map(p)],["tests",h(n)],["latest",n.sightings.slice(-1).map(S)],["next",[g(n)??[]].flat()]])),r?k(e.length,r):"No cause matches."].join(`

`)}
`}function y(e){let{issue:r,firstSeen:t,lastSeen:n}=e,i=s(t)===s(n)?s(n):`${s(t)} to ${s(n)}`;return[["cause",[`${e.cause}, ${e.verdict}`]],["issue",r?[[r.label,r.title,f(r.url)].filter(Boolean).join("  ")]:[]],["seen",[`${m(e.runs,"run")} (broke ${e.brokenRuns}), ${i}`]]]}function h(e){return u(e.tests,d,({name:r,count:t})=>`${o(r)} (${t})`)}function S({record:e}){let{run:r}=e;return r?[...[s(r.time),$(e),r.job].flatMap(n=>n?o(n,60):[]),f(r.url)??`run ${o(r.id,60)}`].join("  "):"a report that names no run"}function k(e,r){return e<r?`${e} of ${m(r,"cause")}. Raise --limit for more.`:`${m(r,"cause")}.`}export{N as a,O as b};
