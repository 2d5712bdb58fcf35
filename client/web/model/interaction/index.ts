// For tests, which drive the machine and the prediction with no realm around them.

export * from "../../generated/proto/chains_pb.js";
export { forever, isLive } from "./admission.js";
export { Machine } from "./machine.js";
export { Prediction } from "./prediction.js";
