import{e as b,f as c,g as d}from"./chunk-SGYXDPHL.js";import{k as a}from"./chunk-OPCZ4OH2.js";export{b as Game,a as Problem,c as Race,d as Seahaven};
