/** Why the test command was ended early, and what its processes were doing. */
export interface Interruption {
    /** Such as "the command timed out after 30m". */
    reason: string;
    /** Files of gdb output, one for each process that may be the cause. */
    hung: readonly string[];
    /** The same for shells and runners that only waited for those. */
    waiting: readonly string[];
}
export interface CoreOptions {
    /** Also look where this machine puts its cores. Needs the job's start time. */
    system?: boolean;
    /** Other jobs use this machine, so a core outside the workspace may be a neighbour's. */
    sharedMachine?: boolean;
    /** Environment variables that only this job's processes have with these values. */
    markers?: Readonly<Record<string, string>>;
    /** Read cores as root where we may not read them ourselves. */
    sudo?: boolean;
    /** Let gdb download symbols from the servers in `DEBUGINFOD_URLS`. */
    debuginfod?: boolean;
    /** Delete each core of this job once it has been read. */
    deleteCores?: boolean;
    /** For all cores together. */
    budgetMs?: number;
    /** For gdb on one core. */
    gdbTimeoutMs?: number;
    /** For one compressed core, once unpacked. */
    maxCoreBytes?: number;
    /** Called at most once, when there is a core to read and no gdb. */
    installGdb?: () => Promise<void>;
    /** What the reader should be told if no core turns up, because the command is known to have crashed. */
    ifNoCore?: string;
    /** The core size limit under which the tests ran, where it differs from this process's. */
    coreLimit?: string;
    /** The signal that ended the test command, and with it the run. */
    death?: string;
    interruption?: Interruption;
}
