import{k as a,p as b,r as c}from"./chunk-LF4DBW3N.js";export{b as legalMoves,c as play,a as variants};
