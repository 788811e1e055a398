/** Wraps `task` so that one run is in flight at a time, and calls made meanwhile become one more run. */
export function coalesce(task: () => Promise<void>): () => void {
  let running = false;
  let wanted = false;
  const drain = async (): Promise<void> => {
    running = true;
    try {
      while (wanted) {
        wanted = false;
        await task();
      }
    } finally {
      running = false;
    }
  };
  return () => {
    wanted = true;
    if (!running) void drain();
  };
}
