// What Python sends (plots/panels.py, scene.py), and what the views share.
// Arrays arrive flat: a table of m rows and 2 columns is 2m numbers.

type Numbers = Float64Array;

interface Axis { title: string; low: number; high: number; whole: boolean }
interface Grouping { numbers: Numbers; colours: Numbers; memberships?: Numbers | null; letters?: string; names?: string[] }
interface Known { labels: string[]; codes: Numbers }
interface Marker { x: number; y: number; colour: number; number: number | string; draggable: boolean }
interface Path { points: Numbers; colour: number; dashed: boolean; label: string; label_at: [number, number] | null; row: number; arrow: boolean }

interface Diagram { axis: Axis; taxa: string[]; percents: Numbers; limits: number[]; runs: [number, number][] }

interface Dendrogram {
  type: "Dendrogram"; title: string; axis: Axis; children: Numbers; heights: Numbers;
  order: Numbers; x: Numbers; starts: Numbers; sizes: Numbers; colours: Numbers;
  shown: [number, number]; joined: number; line: number | null; cores: Numbers | null;
  flags: Record<string, string>; decimals: number;
  root: "top" | "left" | "right"; marked: number[]; anonymous: boolean; margin: number; diagram: Diagram | null;
  strip: Grouping | null;
}
interface Scatter {
  type: "Scatter"; title: string; x: Axis; y: Axis; points: Numbers;
  first: Numbers | null; second: Numbers | null; paths: Path[]; regions: Path[];
  markers: Marker[]; tool: string; texts: string[]; choices: [string, unknown][]; ringed: number[];
  named: boolean; equal: boolean; decimals: number;
}
interface Matrix {
  type: "Matrix"; title: string; values: Numbers; rows: string[]; columns: string[];
  key: [number, string][]; row_members: number[][]; column_members: number[][]; top: number;
  ringed: [number, number][]; worked: [number, number][]; shades: Numbers | null; margins: [number, number] | null; meanings: [string, string];
  decimals: number;
}
interface Bars {
  type: "Bars"; title: string; axis: Axis; labels: string[]; values: Numbers; texts: string[];
  colours: number[]; choices: [string, unknown][]; rows: number[];
}
type Panel = Dendrogram | Scatter | Matrix | Bars;

interface Plate {
  panels: Record<string, Panel>; grid: string[][]; widths: number[]; heights: number[];
  names: string[]; grouping: Grouping | null; known: Known | null; stacks: boolean; projected: Plate | null;
}
interface Control {
  kind: string; name: string; label: string; value: any; options: [unknown, string][];
  limits: [number, number]; enabled: boolean;
}
interface Sheet {
  columns: { heading: string; role: string; why: string; share: number | null }[];
  rows: { line: number; cells: string[]; aside: string | null; fault: number }[];
  roles: [string, string][];
}
interface Scene {
  controls: Control[]; plate: Plate; status: string; line: Line | null; selected: Focus;
  above: Scene | null; subject: string; keys: number[]; explanation: string[];
  working: string[]; question: string; sheet: Sheet | null; prompt: string; footnote: string; feedback: string; hint: string;
  pending: boolean;
}

interface Line { k: number; height: number; text: string; note: string; noun: string; reshapes: boolean }
/** A page keeps the line and the selection beside the recorded scene. A preview comes decoded. */
interface Packed { json: string; arrays: DataView; scene?: Scene; line?: Line; selected?: Focus }
/** A node of a recording, and where a gesture leads from it, as pages/recording.py describes them. */
interface Recorded { parts: number[]; tables: Record<string, number> }
type Edge = string | [number, Line | null];
/** Two sets of rows: a specimen is [[i], []], a pair [[i], [j]], a merge its two sides. */
type Focus = [number[], number[]];
/** Something that can be pointed at. */
interface Mark { focus: Focus; text: string; choice?: [string, unknown] }

/** What one widget's panels share. */
interface Shared {
  plate: Plate;
  line: Line | null;
  grouping: Grouping | null;
  /** On a page, which has no Python. */
  recorded: boolean;
  colour(index: number): string;
  hover(mark: Mark | null): void;
  select(panel: string, mark: Mark | null): void;
  moveLine(k: number, height: number): void;
  send(name: string, ...values: unknown[]): void;
  /** Send as a drag goes on: only the latest, and only when Python has answered the last. */
  stream(name: string, ...values: unknown[]): void;
  awaits(name: string): boolean;
  chosen(name: string): any;
  keyOf(row: number): number;
}

/** What controls need of their widget. `chosen` is a value that Python has not yet confirmed. */
interface Outlet { send: Shared["send"]; chosen: Shared["chosen"]; busy(): boolean; lacks(name: string, ...values: unknown[]): string; refuse(message: string, control?: string): void }

/** Gestures that replace a panel's usual ones. `press` says whether it used the key. */
interface Tool {
  click?(event: MouseEvent): void;
  drag?(key: number, event: MouseEvent): void;
  press(event: KeyboardEvent, index: number): boolean;
}

/** A panel once drawn. */
interface Drawn {
  marks: number;
  mark(index: number): Mark | null;
  markAt(x: number, y: number): number;
  light(focus: Focus): void;
  /** Follow the phenon line; `regrouped` if it has crossed a merge. */
  follow?(regrouped: boolean): void;
  /** Marks in a row, where Up and Down should move by rows. */
  across?: number;
  tools?: Record<string, Tool>;
}

/** An SVG element, described. */
type Part = [tag: keyof SVGElementTagNameMap, attributes: Record<string, string | number>, text?: string];

/** Where a panel draws. */
interface Surface {
  box: HTMLElement; svg: SVGSVGElement; canvas: CanvasRenderingContext2D;
  width: number; height: number;
  /** Kept from one drawing to the next. */
  memory: { tree?: Dendrogram; frame?: number; slider?: HTMLElement; handles?: HTMLElement[]; cross?: [number, number] };
}

interface Model {
  get(name: string): any;
  /** Only on a page, which has no Python. */
  lacks?(name: string, ...values: unknown[]): string;
  send(content: unknown, callbacks?: unknown, buffers?: ArrayBuffer[]): void;
  on(event: string, listener: (...args: any[]) => void): void;
}

/** What anywidget gives a widget in a notebook. */
interface HostedModel extends Model {
  set(name: string, value: unknown): void;
  off(event: string, listener: (...args: any[]) => void): void;
}
/** The model of ipywidgets that stands behind it. In an exported notebook it has no `comm`. */
interface JupyterModel {
  comm?: { on_msg(listener: (message: unknown) => void): void; send(data: unknown, callbacks: object): void };
  _handle_comm_msg(message: unknown): Promise<void>;
}
