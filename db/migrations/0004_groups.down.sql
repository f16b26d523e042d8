DROP TABLE group_members;
DROP FUNCTION check_strict_groups, assert_groups_hold CASCADE;
DROP TABLE groups;
