import{k as a,p as b,r as c}from"./chunk-32J4NLYT.js";export{b as legalMoves,c as play,a as variants};
