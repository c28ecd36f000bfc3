import{e as b,f as c,g as d}from"./chunk-4EWXNRS2.js";import{l as a}from"./chunk-LF4DBW3N.js";export{b as Game,a as Problem,c as Race,d as Seahaven};
