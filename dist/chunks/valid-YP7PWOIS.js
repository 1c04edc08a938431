import{createRequire as __createRequire}from'node:module';const require=__createRequire(import.meta.url);
import{h as a}from"./chunk-7342COS7.js";import{b as t}from"./chunk-55CDFFVJ.js";var u=t((i,e)=>{var c=a(),s=(r,n)=>{try{return new c(r,n).range||"*"}catch{return null}};e.exports=s});export default u();
