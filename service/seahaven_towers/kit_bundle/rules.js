import{l as a,n as b}from"./chunk-OPCZ4OH2.js";export{a as legalMoves,b as play};
