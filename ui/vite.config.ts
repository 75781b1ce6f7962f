import { svelte } from "@sveltejs/vite-plugin-svelte";
import { svelteTesting } from "@testing-library/svelte/vite";
import { defineConfig } from "vitest/config";

export default defineConfig({
  plugins: [svelte(), svelteTesting()],
  build: {
    // The content security policy allows no font from a `data:` address.
    assetsInlineLimit: 0,
    // While a stylesheet loads, WebKit measures new elements as empty, and a virtual list then stays empty for good.
    cssCodeSplit: false,
  },
  test: {
    environment: "jsdom",
    include: ["tests/**/*.test.ts"],
    setupFiles: ["tests/setup.ts"],
    // A part that loads on demand is compiled in the middle of a test.
    testTimeout: 120_000,
  },
});
