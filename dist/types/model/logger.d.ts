/** Takes plain text. Each implementation keeps that text from being read as a command by its terminal or CI system. */
export interface Logger {
    info(message: string): void;
    warning(message: string): void;
    /** One line on long work, replaced by the next. Null clears it. */
    progress(message: string | null): void;
}
export declare const SILENT: Logger;
