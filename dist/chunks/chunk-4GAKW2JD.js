import{createRequire as __createRequire}from'node:module';const require=__createRequire(import.meta.url);
async function a(e,o,i){let r=e.entries(),n=async()=>{for(let[t,m]of r)await i(m,t)};await Promise.all(Array.from({length:o},n))}export{a};
