import { number } from "../format";
import { count } from "./grammar";

const rows = (n: number) => count(n, "row", "rows");

export const tables = {
  table: {
    rows: (shown: number, all: number) => (shown === all ? rows(all) : `${number(shown)} of ${rows(all)}`),
    incomplete: "Incomplete",
    filter: "Filter the rows",
    filterShort: "Filter",
    export: "Export",
    exportHint: "Save the rows that the filter leaves as a spreadsheet (CSV)",
    exported: (file: string) => `Saved as ${file}`,
    enlarge: "Open larger",
    showAll: (n: number) => `Show all ${rows(n)}`,
    open: (n: number) => `Open as a table (${rows(n)})`,
    asFields: "Everything in the result",
    unknown: "Unknown",
    noValue: "No value",
    none: "Nothing was found.",
    noneSoFar: "Nothing was found in what was read.",
    noMatch: "No row matches the filter.",
    unread: (n: number) => `What could not be read (${number(n)})`,
    moreUnread: (n: number) => `And ${number(n)} more, which the export lists.`,
  },
};
