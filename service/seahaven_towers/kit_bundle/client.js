import{e as b,f as c,g as d}from"./chunk-KORICSVL.js";import{l as a}from"./chunk-AD77LXPC.js";export{b as Game,a as Problem,c as Race,d as Seahaven};
