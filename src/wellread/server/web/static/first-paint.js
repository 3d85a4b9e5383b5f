// Modules run after the first paint, which would flash the wrong theme. This script runs before it.
try {
  document.documentElement.dataset.theme = localStorage.getItem("wellread.theme") ?? "system";
} catch {
  // Storage is blocked, so the system's theme holds.
}
