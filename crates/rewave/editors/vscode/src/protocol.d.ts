// What rewave adds to the protocol. `docs/editors.md` describes it.

export interface Origin {
  engine: string | null;
  target: string | null;
}

export interface Choice {
  function: string;
  label: string;
  figures: string;
}

export interface MachineCode extends Origin {
  function: string;
  name: string;
  figures: string | null;
  instructions: Instruction[];
}

export interface Instruction {
  offset: number;
  text: string;
  line: number | null;
  vgprs: number;
  agprs: number;
  sgprs: number;
  loopDepth: number;
  isSpill: boolean;
  isPeak: boolean;
}
