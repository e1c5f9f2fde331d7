// abap-adt-api imports axios eagerly even with a custom HTTP client. This stub replaces it in the bundle.
export const isAxiosError = (): boolean => false;
export default { isAxiosError };
