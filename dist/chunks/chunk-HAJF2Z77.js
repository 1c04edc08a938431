import{createRequire as __createRequire}from'node:module';const require=__createRequire(import.meta.url);
import{a as o}from"./chunk-XX4GYOKI.js";import{deflateRawSync as u,inflateRawSync as d}from"node:zlib";var p=1,s=8*1024*1024,a=new RegExp(`^${o}([a-z-]+):(\\d+) (\\S*) -->[ \\t]*$`,"m");function l(r,e,n){let t=u(JSON.stringify(n)).toString("base64url");return`${r}

${o}${e}:${p} ${t} -->`}function M({payload:r}){try{return JSON.parse(d(Buffer.from(r,"base64url"),{maxOutputLength:s}).toString())}catch{return}}function y(r,e){return r.flatMap(n=>{let[,t,i,m=""]=n.ours&&a.exec(n.body)||[];return t===e?{comment:n,version:Number(i),payload:m}:[]}).sort((n,t)=>n.comment.id-t.comment.id)}function k(r){return r.replace(a,"").trimEnd()}export{p as a,l as b,M as c,y as d,k as e};
