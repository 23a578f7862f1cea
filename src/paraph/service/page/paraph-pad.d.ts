/** paraph's JSON. y points up, times are in seconds, and angles in degrees. */
export interface PenSignature {
  format: "paraph";
  version: 1;
  device: string;
  x: number[];
  y: number[];
  t: number[];
  pen_down: boolean[];
  pressure?: number[];
  azimuth?: number[];
  altitude?: number[];
}

/** A form control to sign in. It fires `change` after each stroke, undo and clearing. */
export class ParaphPad extends HTMLElement {
  /** Null while the pad is empty. */
  readonly signature: PenSignature | null;
  /** What a form submits: the signature as JSON text, or "". */
  readonly value: string;
  name: string;
  required: boolean;
  disabled: boolean;
  readonly form: HTMLFormElement | null;
  readonly labels: NodeList;
  readonly validity: ValidityState;
  checkValidity(): boolean;
  reportValidity(): boolean;
  clear(): void;
  /** Removes the last stroke. */
  undo(): void;
}

declare global {
  interface HTMLElementTagNameMap {
    "paraph-pad": ParaphPad;
  }
}
