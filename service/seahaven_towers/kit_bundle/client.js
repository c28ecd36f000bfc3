import{e as b,f as c,g as d}from"./chunk-FTAPMQFZ.js";import{k as a}from"./chunk-WX4LO2QI.js";export{b as Game,a as Problem,c as Race,d as Seahaven};
