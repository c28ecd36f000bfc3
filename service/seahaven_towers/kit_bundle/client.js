import{e as b,f as c,g as d}from"./chunk-2JCRIGAO.js";import{l as a}from"./chunk-WGDR66TT.js";export{b as Game,a as Problem,c as Race,d as Seahaven};
