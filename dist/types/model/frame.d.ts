/** One call in a stack, whatever printed it. Lists of frames run from the innermost call outwards. */
export interface Frame {
    /** Without arguments: `load`, `com.example.Store.load`, `ns::Store::load`. */
    function: string | null;
    /** As the trace gave it, so possibly a path on another machine or a bare file name. */
    file: string | null;
    line: number | null;
    /** The library or binary that holds the code, where the trace says. */
    module?: string;
}
export interface Thread {
    frames: Frame[];
}
export interface Location {
    /** With forward slashes. */
    path: string;
    line: number | null;
}
