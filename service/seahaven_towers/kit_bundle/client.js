import{e as b,f as c,g as d}from"./chunk-QHTYM726.js";import{l as a}from"./chunk-32J4NLYT.js";export{b as Game,a as Problem,c as Race,d as Seahaven};
