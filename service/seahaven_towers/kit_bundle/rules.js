import{k as a,p as b,r as c}from"./chunk-WGDR66TT.js";export{b as legalMoves,c as play,a as variants};
