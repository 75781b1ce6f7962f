/** Resolves once the next frame has been drawn. A window that is out of sight draws none, so the wait is bounded. */
export function drawn(): Promise<void> {
  return new Promise((resolve) => {
    requestAnimationFrame(() => setTimeout(resolve));
    setTimeout(resolve, 300);
  });
}
