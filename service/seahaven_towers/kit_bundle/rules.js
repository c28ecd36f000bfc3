import{l as a,n as b}from"./chunk-WX4LO2QI.js";export{a as legalMoves,b as play};
