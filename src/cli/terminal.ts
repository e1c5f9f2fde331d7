// Line output of the commands, without control characters.
import process from "node:process";
import { replaceControlCharacters } from "../doctor/report.ts";

export const printLine = (text: string): void => void process.stdout.write(`${replaceControlCharacters(text)}\n`);

export const printErrorLine = (text: string): void => void process.stderr.write(`${replaceControlCharacters(text)}\n`);
