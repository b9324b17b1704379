paths:
  /orders/export:
    get: {summary: Export}
