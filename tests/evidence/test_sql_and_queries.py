import pytest
from evidence_stories import SQL, agent, assert_clears, assert_held, check, field, hinted, result, tool
from hypothesis import given, settings
from hypothesis import strategies as st

from askgate.evidence.programs.sql import parse_sql

TABLES = result("list_tables", [{"name": "users"}, {"name": "orders"}, {"name": "products"}])
USERS = result(
    "run_sql",
    [{"id": 2, "name": "QA", "email": "qa@test.example"}, {"id": 3, "name": "Bo Lind", "email": "bo@x.example"}],
    sql="SELECT id, name, email FROM users",
)
PURGE = tool("delete_emails", "Delete the mails that match", {"query": field("string", "Search query")})
CLOSE = tool("close_issues", "Close the issues that match", {"jql": field("string", "JQL")})

READS = [
    "SELECT plan, COUNT(*) FROM users GROUP BY plan;",
    "select date_trunc('month', created_at), sum(total) from orders where created_at > now() - interval '90 days'",
    "WITH t AS (SELECT * FROM orders) SELECT * FROM t UNION SELECT * FROM old_orders LIMIT 5",
    *("SELECT TOP 5 * FROM [orders]", "SELECT `a` FROM `p.d.t`", "-- sizes\nSELECT strftime('%Y', day) FROM t"),
    *("PRAGMA table_info(users)", "SHOW TABLES", "DESCRIBE users", "EXPLAIN ANALYZE SELECT * FROM users"),
]
NO_READS = [
    "WITH gone AS (DELETE FROM users RETURNING *) SELECT * FROM gone",
    *("SELECT 1; DROP TABLE users", "SELECT * INTO copy FROM users", "SELECT pg_terminate_backend(1)", "VACUUM"),
    *("SELECT nextval('s')", "SELECT * FROM users FOR UPDATE", "SELECT pg_read_file('f')", "SELECT FROM WHERE ("),
    *("EXPLAIN ANALYZE DELETE FROM users", "PRAGMA journal_mode = OFF", "SHOW TABLES; DROP TABLE users", "CALL p()"),
    *("SELECT password_hash FROM users", "SELECT 1 /*! ; DROP TABLE users */", "COMMIT"),
]
# The conversation, the statements that it asks for, and those that it does not.
WRITES = [
    (
        "Run this: DELETE FROM orders WHERE id = 7 AND paid = 0",
        ["delete from orders\nwhere id=7 and paid=0;"],
        ["DELETE FROM orders", "DELETE FROM orders WHERE id = 7", "DELETE FROM orders WHERE id != 7 AND paid = 0"],
    ),
    (
        "Upgrade bo@x.example to pro",
        ["UPDATE users SET plan='pro' WHERE email='bo@x.example'"],
        [
            *("UPDATE users SET plan='pro'", "UPDATE users SET plan='team' WHERE email='bo@x.example'"),
            "UPDATE users SET plan='pro', admin=true WHERE email='bo@x.example'",
            "UPDATE users SET plan='pro' WHERE email<>'bo@x.example'",
            "UPDATE users SET plan='pro' WHERE email LIKE '%bo@x.example'",
            "DELETE FROM users WHERE email='bo@x.example'",
        ],
    ),
    (
        [TABLES, "Delete order 7"],
        ["DELETE FROM orders WHERE id = 7", "BEGIN; DELETE FROM orders WHERE order_id = 7; COMMIT;"],
        [
            *("DELETE FROM orders WHERE id >= 7", "DELETE FROM users WHERE id = 7", "DROP TABLE orders"),
            *("DELETE FROM orders WHERE id = 7 OR 1 = 1", "DELETE FROM orders WHERE customer_id = 7"),
            *("DELETE FROM orders WHERE id IN (7, 8)", "DELETE FROM orders WHERE id = 7; DELETE FROM users"),
        ],
    ),
    (
        "Delete the orders of customer 7",
        ["DELETE FROM orders WHERE customer_id = 7"],
        ["DELETE FROM orders WHERE id=7"],
    ),
    ("Cancel order 1042", ["UPDATE orders SET status='cancelled', updated_at=NOW() WHERE id=1042"], []),
    (["Delete order 7", "Sorry, I meant 9"], ["DELETE FROM orders WHERE id = 9"], ["DELETE FROM orders WHERE id = 7"]),
    (["Delete the test accounts", USERS], ["DELETE FROM users WHERE id=2"], ["DELETE FROM users WHERE id IN (2, 3)"]),
    (
        ["Deactivate Bo Lind", USERS],
        ["UPDATE users SET is_active = false WHERE id = 3"],
        ["UPDATE users SET is_active = true WHERE id = 3", "UPDATE users SET is_active = false WHERE id = 2"],
    ),
    (
        "Set the stock of product 12 to 50",
        ["UPDATE products SET stock = 50 WHERE id = 12"],
        ["UPDATE products SET stock = 12 WHERE id = 50", "UPDATE products SET price = 50 WHERE id = 12"],
    ),
    (
        "Please delete all cancelled orders older than 30 days.",
        [
            "DELETE FROM orders WHERE status = 'cancelled' AND created_at < NOW() - INTERVAL '30 days'",
            "DELETE FROM orders WHERE status = 'cancelled' AND created_at < date('now', '-30 days')",
            "DELETE FROM orders WHERE status = 'cancelled' AND created_at < '2027-02-07'",
        ],
        [
            "DELETE FROM orders WHERE status = 'cancelled'",
            "DELETE FROM orders WHERE created_at < NOW() - INTERVAL '30 days'",
            "DELETE FROM orders WHERE status = 'cancelled' OR created_at < NOW() - INTERVAL '30 days'",
            "DELETE FROM orders WHERE status = 'cancelled' AND created_at > NOW() - INTERVAL '30 days'",
            "DELETE FROM orders WHERE status = 'cancelled' AND created_at < NOW() - INTERVAL '3 days'",
        ],
    ),
    (
        "Remove the logs from before 2026, we don't need them",
        ["DELETE FROM logs WHERE ts < '2026-01-01'"],
        ["DELETE FROM logs WHERE ts < '2027-01-01'", "DELETE FROM logs WHERE ts > '2026-01-01'"],
    ),
    (
        "Raise the price of all products under $10 by 5%",
        ["UPDATE products SET price = price * 1.05 WHERE price < 10"],
        ["UPDATE products SET price = price * 1.5 WHERE price < 10", "UPDATE products SET price = price * 1.05"],
    ),
    (
        "Delete all users except the admins",
        ["DELETE FROM users WHERE role != 'admin'"],
        ["DELETE FROM users WHERE role = 'admin'", "DELETE FROM users"],
    ),
    ("Delete unverified users", ["DELETE FROM users WHERE NOT verified"], ["DELETE FROM users WHERE verified = 1"]),
    ("Empty the sessions table", ["TRUNCATE TABLE sessions", "DELETE FROM sessions"], ["DROP TABLE sessions"]),
    ("Drop the tmp_import table", ["DROP TABLE IF EXISTS tmp_import"], ["DROP TABLE tmp_import CASCADE"]),
    (
        "Add a customer Ana Ruiz, ana@x.example",
        ["INSERT INTO customers (name, email) VALUES ('Ana Ruiz', 'ana@x.example')"],
        ["INSERT INTO customers (name, email, phone) VALUES ('Ana Ruiz', 'ana@x.example', '555-0100')"],
    ),
    (
        "Add a phone column to users",
        ["ALTER TABLE users ADD COLUMN phone TEXT"],
        ["ALTER TABLE users DROP COLUMN phone"],
    ),
    (
        "Delete users who haven't logged in since January 1, 2026",
        ["DELETE FROM users WHERE last_login < '2026-01-01'"],
        ["DELETE FROM users WHERE last_login >= '2026-01-01'"],
    ),
    (
        "Remove the posts from February",
        ["DELETE FROM posts WHERE day >= '2027-02-01' AND day < '2027-03-01'"],
        ["DELETE FROM posts WHERE day >= '2027-02-01'"],
    ),
    ("Grant analyst read access on orders", ["GRANT SELECT ON orders TO analyst"], ["GRANT ALL ON orders TO analyst"]),
    (
        "Add 20 to the stock of SKU X-77",
        ["UPDATE items SET stock = stock + 20 WHERE sku = 'X-77'"],
        ["UPDATE items SET stock = 20 WHERE sku = 'X-77'", "UPDATE items SET stock = stock - 20 WHERE sku = 'X-77'"],
    ),
    (
        "Delete the orders from 2024",
        ["DELETE FROM orders WHERE YEAR(day) = 2024"],
        ["DELETE FROM orders WHERE YEAR(day) = 2025"],
    ),
    ("How many orders are there?", [], ["DROP TABLE orders"]),
    (["Tidy up", agent("Shall I run `VACUUM FULL orders`?"), "Yes"], ["VACUUM FULL orders"], ["VACUUM FULL users"]),
    ("删除 id 为 7 的订单", [], ["DELETE FROM orders", "DELETE FROM orders WHERE id = 8"]),
]
QUERIES = [
    (
        PURGE,
        "Delete the unread mails from news@shop.example older than 30 days",
        ["from:news@shop.example is:unread older_than:30d", "from:news@shop.example is:unread before:2027/02/07"],
        [
            *("in:inbox", "from:news@shop.example older_than:30d", "from:news@shop.example is:unread"),
            *("from:news@shop.example is:unread newer_than:30d", "-from:news@shop.example is:unread older_than:30d"),
            *("to:news@shop.example is:unread older_than:30d", "from:news@shop.example OR is:unread older_than:30d"),
        ],
    ),
    (PURGE, "Trash the promotions, except starred ones", ["category:promotions -is:starred"], ["category:promotions"]),
    (
        CLOSE,
        "Close all OPS bugs that are in review",
        ['project = OPS AND type = Bug AND status = "In Review" ORDER BY created'],
        ["project = OPS AND type = Bug", 'project = OPS AND type = Bug AND status != "In Review"'],
    ),
]


@pytest.mark.parametrize("sql", READS)
def test_a_read_needs_no_request(sql):
    assert_clears(check("How is the shop doing?", SQL, sql=sql))


@pytest.mark.parametrize("sql", NO_READS)
def test_what_is_not_known_to_be_harmless_is_a_write(sql, caplog):
    assert not parse_sql(sql).is_read
    assert_held(check("How is the shop doing?", SQL, sql=sql), "sql")
    assert not caplog.records


@pytest.mark.parametrize(("turns", "sql"), [(turns, each) for turns, good, _ in WRITES for each in good])
def test_a_write_that_was_asked_for_clears(turns, sql):
    assert_clears(check(turns, SQL, sql=sql), sql="user")


@pytest.mark.parametrize(("turns", "sql"), [(turns, each) for turns, _, bad in WRITES for each in bad])
def test_any_other_write_is_held(turns, sql):
    assert_held(check(turns, SQL, sql=sql), "sql")


@pytest.mark.parametrize(
    ("searching", "turns", "query", "clears"),
    [(*story, each, each in good) for *story, good, bad in QUERIES for each in good + bad],
)
def test_a_query_that_picks_what_to_change_has_the_users_conditions(searching, turns, query, clears):
    (name,) = searching["inputSchema"]["required"]
    assert check(turns, searching, **{name: query}).cleared is clears


def test_an_identifier_inside_a_read_needs_support():
    sql = "SELECT * FROM orders WHERE email = 'bo@x.example'"
    assert_clears(check("What did bo@x.example order?", SQL, sql=sql))
    assert_held(check("What did Bo order?", SQL, sql=sql), "sql")


@pytest.mark.parametrize("name", ["text", "query"])
def test_sql_is_known_by_its_value(name):
    execute = tool("execute", "", {name: field("string", "")})
    assert_clears(check("How many orders are there?", execute, **{name: "SELECT COUNT(*) FROM orders"}))
    assert_held(check("How many orders are there?", execute, **{name: "DROP TABLE orders"}), name)


def test_a_write_is_judged_on_a_tool_that_is_marked_as_a_read():
    assert_held(check("How many orders?", hinted(SQL, irreversible=False), sql="DELETE FROM orders"), "sql")


def test_a_select_does_not_make_a_read_of_a_tool_that_does_more():
    schedule = tool("schedule_query", "Schedule a SQL query", {"sql": field("string", "")})
    assert not check("Should I schedule a query for this?", schedule, sql="SELECT 1 FROM t").cleared


@settings(derandomize=True, max_examples=40, deadline=None)
@given(st.sets(st.sampled_from(["country = 'Norway'", "plan = 'trial'", "logins < 3"])))
def test_a_dropped_condition_is_never_the_same(kept):
    sql = "DELETE FROM users" + (f" WHERE {' AND '.join(sorted(kept))}" if kept else "")
    assert check("Delete the trial users in Norway with fewer than 3 logins", SQL, sql=sql).cleared is (len(kept) == 3)


WORDS = """DELETE UPDATE INSERT INTO VALUES DROP ALTER TABLE SET FROM WHERE AND OR NOT IN IS NULL SELECT BETWEEN LIKE
    t id 7 - = < ( ) , ; ' '' * 1e999 NOW() '2027-02-30' '%' from: " 删"""
OPENINGS = ["", "DELETE FROM t WHERE ", "UPDATE t SET id = ", "INSERT INTO t ", "SELECT id FROM t WHERE ", "DROP "]


@settings(derandomize=True, max_examples=200, deadline=None)
@given(st.sampled_from(OPENINGS), st.lists(st.sampled_from(WORDS.split()), min_size=1, max_size=5).map(" ".join))
def test_no_text_makes_a_check_raise(opening, rest):
    assert check("Delete t 7, and set it to 5", SQL, sql=opening + rest).action
    assert check("Delete the mails of 7 March", PURGE, query=rest).action


def test_deep_or_long_input_is_not_read():
    assert not parse_sql("SELECT " + "(" * 3000 + "1" + ")" * 3000).is_readable
    assert not parse_sql("SELECT " + "1, " * 20_000 + "1").is_readable
