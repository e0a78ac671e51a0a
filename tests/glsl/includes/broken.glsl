
float broken() { return missing; }
