const STEPS: Record<string, number> = { ArrowDown: 1, ArrowUp: -1, j: 1, k: -1 };

/** `/` goes to the search box; the arrows, `j` and `k` walk the causes. Tab and Enter work as everywhere. */
export function bindKeys(search: HTMLInputElement, list: HTMLElement, dialog: HTMLDialogElement): void {
  document.addEventListener('keydown', (event) => {
    const { key, target } = event;
    if (dialog.open || event.ctrlKey || event.metaKey || event.altKey || target instanceof HTMLSelectElement) return;
    const causes = [...list.querySelectorAll<HTMLElement>('a.signature')];
    const at = causes.findIndex((cause) => target instanceof Node && cause.closest('tr')?.contains(target));
    const step = STEPS[key];

    let next: HTMLElement | undefined;
    if (target === search) next = key === 'ArrowDown' || key === 'Enter' ? causes[0] : undefined;
    else if (key === '/' || (at === 0 && step === -1)) next = search;
    // Outside the list, the arrows go on scrolling the page.
    else if (step && (at >= 0 || !key.startsWith('Arrow'))) next = causes[at + step];
    if (!next) return;
    event.preventDefault();
    next.focus();
  });
}
