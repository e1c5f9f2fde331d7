const MAX_FAILED_LOGONS = 5;

export class Users {
  /** The number of logons with a wrong password, for all users. */
  rejectedLogons = 0;
  readonly #accounts = new Map<string, { password: string; failures: number }>();

  /** Creates `user` if necessary, and unlocks the account. */
  setPassword(user: string, password: string): void {
    this.#accounts.set(user, { password, failures: 0 });
  }

  exists(user: string): boolean {
    return this.#accounts.has(user);
  }

  authenticate(user: string, password: string): boolean {
    const account = this.#accounts.get(user);
    if (account?.password !== password) {
      this.rejectedLogons++;
      if (account) account.failures++;
      return false;
    }
    if (account.failures >= MAX_FAILED_LOGONS) return false;
    account.failures = 0;
    return true;
  }
}
